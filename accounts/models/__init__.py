from accounts.models.access import AccountRequest, Link, Tally
from accounts.models.installation import Installation
from accounts.models.users import Address, User

__all__ = ["AccountRequest", "Address", "Installation", "Link", "Tally", "User"]
