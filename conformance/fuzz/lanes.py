"""One tool as it is being fuzzed: its contexts, its accounts, and the tally of its cases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from ..engine.accounts import Lease, Seat
from ..engine.classify import classify
from ..engine.effects import Effect, Impact, Owned, combined
from ..engine.stops import Broken, Skip, Stop, Undecided
from ..language.answers import Answer
from ..language.functions import strings
from ..language.model import AccountKind
from ..wire.exchange import tool_call
from ..wire.jsonrpc import LONE_SURROGATE
from . import edges
from .bench import Bench, Trial, sessions
from .campaign import Campaign
from .edges import Edge
from .rations import Ration, is_dear
from .samples import FOUND, TAG
from .subjects import MOST_CONTEXTS, Arguments, Context, Subject
from .validity import Validity, place
from .verdicts import Kind

FILLER = "ordinary arguments"
_MOST_EDGES = 3000
_MOST_SUSPECTS = 5000
_CHECKS = {Validity.VALID: "accepts-valid", Validity.INVALID: "refuses-invalid"}


@dataclass(eq=False)
class Ground:
    """A context with the filler that was chosen for it, and the answer that this got."""

    subject: Subject
    context: Context
    filler: Arguments
    control: Answer | None = None
    lost: set[tuple[object, ...]] = field(default_factory=set)
    """The changes that hung, which are not tried again in other company."""

    @cached_property
    def edges(self) -> list[Edge]:
        found: dict[tuple[object, ...], Edge] = {}
        for edge in edges.of_arguments(self.subject.schema, self.filler):
            found.setdefault((edge.path, edge.label, edge.gap or repr(edge.value)), edge)
            if len(found) == _MOST_EDGES:
                gap = f"a tool's boundaries stop at {_MOST_EDGES:,}"
                return [*found.values(), Edge("further boundaries", gap=gap)]
        return list(found.values())

    def changes(self, arguments: Arguments) -> set[tuple[object, ...]]:
        """How these arguments differ from the filler."""
        return {
            (name, repr(arguments.get(name, ...)))
            for name in arguments.keys() | self.filler.keys()
            if repr(arguments.get(name, ...)) != repr(self.filler.get(name, ...))
        }


class Lane:
    def __init__(self, campaign: Campaign, subject: Subject) -> None:
        self.campaign, self.subject = campaign, subject
        self.suspects: list[tuple[Ground, Trial]] = []
        self.quiet = False
        """Whether some refused call was seen to change nothing."""
        self.cut_short = False
        """Whether time or the run ended before one of its fixed cases."""
        card, name, late = campaign.card, subject.name, campaign.stop
        contexts = [] if late else subject.contexts()
        self.grounds = [Ground(subject, c, c.fillers[0]) for c in contexts[:MOST_CONTEXTS]]
        if len(contexts) > MOST_CONTEXTS:
            card.untested(
                name, "", "further listed values", f"only {MOST_CONTEXTS} listed values are crossed"
            )
        titles = {
            "accepts-valid": "accepts valid arguments",
            "refuses-invalid": "refuses invalid arguments, and changes nothing",
            "answers": "never crashes, hangs or answers out of shape",
        }
        self.entries = {
            check: card.entry(f"fuzz/{name}/{check}", f"{name} {title}", (f"fuzz.{check}",))
            for check, title in titles.items()
        }
        self.whole = card.entry(f"fuzz/{name}/every-boundary", f"{name} met all its boundaries")
        self._ration = Ration(campaign.run.rig.guard)
        self._leases: dict[Seat, Lease] = {}
        if late:
            self.leave_out(Edge(FILLER), late, fixed=True)

    def impact(self, context: Context, arguments: Arguments) -> Impact:
        rig, call = self.campaign.run.rig, tool_call(self.subject.name, arguments)
        own = classify(call, Owned(TAG, {FOUND}), rig.product, rig.facts)
        return own if context.staging.harmless else combined([context.staging, own])

    def seat(self, *, changes: bool) -> Seat:
        """Reads go to the given account, whose data takes them further into the server."""
        kind = AccountKind.ANY if changes else AccountKind.EXISTING
        return self.campaign.run.accounts.seat(kind, changes=changes, second=False)

    def objection(self, context: Context, arguments: Arguments, *, paid: bool) -> Skip | None:
        """Why a case may not be sent. Only single boundaries are worth what is `paid` for."""
        impact = self.impact(context, arguments)
        throwaway = self.seat(changes=not impact.harmless).throwaway
        if not paid and is_dear(impact, throwaway):
            return Skip("it costs too much")
        objection = self.campaign.run.rig.guard.objection(impact, throwaway)
        # A server that empties a file and then fails to encode the text would lose all of it.
        stored = not objection and Effect.WRITE in impact.effects and not throwaway
        if stored and any(map(LONE_SURROGATE.search, strings(arguments))):
            return Skip("text that cannot be encoded might damage a store", "--new-key-cmd CMD")
        return objection

    def sendable(self, ground: Ground, *, gaps: bool = False) -> list[Edge]:
        # On stdio a line that cannot be parsed gets no answer, which would look like a hang.
        http = "http" in self.campaign.run.rig.facts.present
        return [
            edge
            for edge in ground.edges
            if (gaps or not edge.gap) and (http or edge.label != edges.SURROGATE)
        ]

    def note_gap(self, edge: Edge, why: Stop | str) -> None:
        self.campaign.card.untested(self.subject.name, place(edge.path), edge.label, why)

    @contextmanager
    def bench(self, ground: Ground, *, changes: bool) -> Iterator[Bench]:
        run, seat = self.campaign.run, self.seat(changes=changes)
        if seat not in self._leases:
            self._leases[seat] = run.accounts.lease(seat)
        lease, context = self._leases[seat], ground.context
        with sessions(run) as opened:
            yield Bench(run, opened, lease, self.subject, context, self._ration, ground.control)

    def work(self, ground: Ground, cases: Sequence[Edge], *, changes: bool, fixed: bool) -> None:
        """Try cases that are all harmless, or all not. Only `fixed` ones count if left out."""
        with self.bench(ground, changes=changes) as bench:
            for edge in cases:
                try:
                    if stop := self.campaign.stop:
                        self.leave_out(edge, stop, fixed=fixed)
                    elif ground.lost and ground.lost & ({()} | ground.changes(edge.value)):
                        raise Skip("a call like it hung, and each costs a whole timeout")
                    else:
                        self._note(ground, trial := bench.attempt(edge))
                        if edge.label == FILLER and trial.accepted:
                            return
                except Skip as skip:
                    if ground.context.optional and ground.control is None:
                        name = ground.context.name
                        self.campaign.card.untested(self.subject.name, "", name, skip)
                        return
                    self.leave_out(edge, skip, fixed=fixed)
                except (Broken, Undecided) as stop:
                    if isinstance(stop, Undecided) and stop.outage:
                        case = ": ".join(filter(None, [place(edge.path), edge.label]))
                        why = f"during a call to {self.subject.name} ({case}): {stop}"
                        raise Undecided(why, outage=True) from None
                    self.leave_out(edge, stop, fixed=fixed)

    def leave_out(self, edge: Edge, why: Stop, *, fixed: bool) -> None:
        if fixed:
            with self.campaign.card.lock:
                self.cut_short |= why is self.campaign.stop
                self.note_gap(edge, why)
                skip = why if isinstance(why, Skip) else Skip(str(why))
                for entry in (self.whole, *self.entries.values()):
                    entry.skip(skip)

    def _note(self, ground: Ground, trial: Trial) -> None:
        edge, verdict, validity = trial.edge, trial.verdict, trial.reading.validity
        if edge.label == FILLER and (trial.accepted or ground.control is None):
            ground.filler, ground.control = edge.value, trial.answer
            vars(ground).pop("edges", None)
        if trial.answer is None or trial.answer.exchange.trouble:
            validity = Validity.OPEN
        checks = ["answers", *filter(None, [_CHECKS.get(validity)])]
        with self.campaign.card.lock:
            self.campaign.card.tried(self.subject.name, place(edge.path), edge.label)
            for check in checks:
                self.entries[check].judged = True
                self.entries[check].checked.add(f"fuzz.{check}")
            self.entries["answers"].checked.add("fuzz.handles-errors")
            if edge.path and validity is not Validity.OPEN:
                covers = self.subject.covers(str(edge.path[0]), valid=validity is Validity.VALID)
                self.entries[_CHECKS[validity]].checked.update(covers)
            self.quiet |= trial.quiet
            if verdict and len(self.suspects) < _MOST_SUSPECTS:
                self.suspects.append((ground, trial))
        if verdict and verdict.kind is Kind.HANG:
            for other in self.grounds if edge.path else [ground]:
                other.lost |= ground.changes(edge.value) or ({()} if other is ground else set())
