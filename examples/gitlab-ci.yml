# Copy this job into .gitlab-ci.yml, and set three variables under Settings > CI/CD:
#   PLUNGE_CONFORMANCE_SOURCE  what pip installs: a wheel, or git+<this repository's URL>@<tag>
#   MCP_URL                    the endpoint to test
#   PLUNGE_API_KEY             its key (masked)
conformance:
  stage: test
  image: python:3.13
  before_script:
    - python -m pip install --quiet "$PLUNGE_CONFORMANCE_SOURCE"
  script:
    # This changes nothing on the account. Add `--allow write` to check more.
    - plunge-conformance run --url "${MCP_URL:?is not set}" --out reports/latest
  artifacts:
    when: always
    expose_as: Conformance report
    paths:
      - reports/latest/
    reports:
      junit: reports/latest/junit.xml
