-- For wrk: posts the JSON-RPC params in args[1], and counts the answers that hold args[2].
-- Ids start from the time, since calls that an earlier load left behind may still be open.
local id, threads, params, expected = os.time() % 1000 * 1000000, {}

function setup(thread) table.insert(threads, thread) end

function init(args) params, expected, right = args[1], args[2], 0 end

function request()
  id = id + 1
  local call = '{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}'
  return wrk.format("POST", nil, nil, call:format(id, params))
end

function response(status, _, body)
  if status == 200 and body:find(expected, 1, true) then right = right + 1 end
end

function done(summary)
  print(summary.requests, threads[1]:get("right"), summary.duration / 1e6)
end
