from accounts.models.installation import Installation
from accounts.models.users import Address, User

__all__ = ["Address", "Installation", "User"]
