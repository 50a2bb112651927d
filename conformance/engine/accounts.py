"""The accounts that a run can use, and which of them a scenario gets."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ..errors import UsageError
from ..language.model import AccountKind, Role
from ..wire.client import Client
from ..wire.exchange import NOBODY
from ..wire.target import Secret, unwrapped
from .stops import Skip, Undecided

KEY_VARIABLES = {Role.FIRST: "PLUNGE_API_KEY", Role.SECOND: "PLUNGE_API_KEY_2"}


@dataclass(frozen=True, slots=True)
class Account:
    """`fingerprint` recognises the key later on without giving it away."""

    name: str
    throwaway: bool = False
    brand_new: bool = False
    fingerprint: str = ""


Lease = Mapping[Role, Account]
OUTSIDERS = {Role.NOBODY: Account(NOBODY), Role.STRANGER: Account(Role.STRANGER.value)}


@dataclass(frozen=True, slots=True)
class Seat:
    """Where a scenario will run: on accounts of its `own`, or on ones that it shares."""

    own: bool = False
    blank: bool = False
    throwaway: bool = False
    second: bool = False


class Accounts:
    """`new_key` makes a brand-new account, if there is a way to.

    `vet`, once set, is asked whether the next such account is really new. If not, none is trusted.
    """

    def __init__(
        self,
        client: Client,
        keys: Mapping[Role, Secret],
        new_key: Callable[[], str] | None,
        *,
        throwaway: bool,
        blank_reads: bool,
    ) -> None:
        self._client, self._new_key = client, new_key
        self._blank_reads = blank_reads and new_key is not None
        self._seen: set[str] = set()
        self._lock = threading.RLock()
        self._blank: Account | None = None
        self.vet: Callable[[Account], bool] | None = None
        self._trusted = True
        if len({key.value.strip() for key in keys.values()}) < len(keys):
            raise UsageError("the two keys are the same; the second must be another account's")
        client.add_account(Role.STRANGER, Secret("WRONG_KEY", f"wrong-{secrets.token_hex(16)}"))
        self.given = {role: self._add(role.value, key, throwaway) for role, key in keys.items()}
        self.keyed = Role.FIRST in keys or new_key is not None
        if not self.keyed:
            self.given[Role.FIRST] = self._add(Role.FIRST.value, None, throwaway)

    def spare(self, key: str) -> None:
        """Never take this key for a new one, though the run was not given it."""
        self._client.redactor.add(key)
        self._seen.add(unwrapped(key))

    def first(self) -> Account:
        """The given key's account or, without a key, one made for the purpose."""
        return self.given.get(Role.FIRST) or self._shared_blank()

    def seat(self, kind: AccountKind, *, changes: bool, second: bool) -> Seat:
        """Decide on accounts without making any. Raises `Skip` if there are none that fit."""
        first = self.given.get(Role.FIRST)
        if self._new_key and (first is None or kind is not AccountKind.EXISTING):
            if changes or kind in (AccountKind.EMPTY, AccountKind.NEW):
                return Seat(own=True, throwaway=True, second=second)
            if self._blank_reads or first is None:
                return Seat(blank=True, throwaway=True, second=second)
        throwaway = self.first().throwaway
        if kind is AccountKind.NEW:
            raise Skip("it needs a brand-new account", "--new-key-cmd CMD")
        if kind is AccountKind.EMPTY and not throwaway:
            raise Skip("it needs an empty throwaway account", "--new-key-cmd CMD")
        if second and Role.SECOND not in self.given and not self._new_key:
            raise Skip("it needs a second account", f"{KEY_VARIABLES[Role.SECOND]}=KEY")
        return Seat(throwaway=throwaway, second=second)

    def lease(self, seat: Seat) -> Lease:
        first = self._make() if seat.own else self._shared_blank() if seat.blank else self.first()
        lease = {Role.FIRST: first}
        if seat.second:
            shared = None if seat.own or seat.blank else self.given.get(Role.SECOND)
            lease[Role.SECOND] = shared or self._make()
        return {role: self._vetted(account) for role, account in lease.items()}

    def _vetted(self, account: Account) -> Account:
        if not account.brand_new:
            return account
        doubted = replace(account, throwaway=False)
        with self._lock:
            if self.vet:
                self._trusted, self.vet = self.vet(doubted), None
            return account if self._trusted else doubted

    def _shared_blank(self) -> Account:
        with self._lock:
            self._blank = self._blank or self._make()
            return self._blank

    def _make(self) -> Account:
        assert self._new_key is not None
        key = self._new_key()
        with self._lock:
            # Taking a known key for a new one would hand a real account to destructive calls.
            if key in self._seen:
                raise Undecided("--new-key-cmd printed a key that is not new", outage=True)
            name = f"new-{len(self._seen) + 1}"
            try:
                return self._add(name, Secret("NEW_ACCOUNT_KEY", key), True, brand_new=True)
            except UsageError as error:
                raise Undecided(f"--new-key-cmd: {error}", outage=True) from None

    def _add(
        self, name: str, key: Secret | None, throwaway: bool, *, brand_new: bool = False
    ) -> Account:
        value = unwrapped(key.value) if key else ""
        self._client.add_account(name, key)
        self._seen.add(value)
        salted = f"{self._client.address}\n{value}".encode(errors="replace")
        return Account(name, throwaway, brand_new, hashlib.sha256(salted).hexdigest()[:12])
