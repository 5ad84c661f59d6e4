"""What the model raises when it cannot answer."""


class Unknown(Exception):
    """The debug information does not say, or the value has been optimised away."""


class Unreadable(Unknown):
    """Nothing is mapped at this address."""

    def __init__(self, address: int) -> None:
        super().__init__(f"Cannot access memory at address {address:#x}")
        self.address = address
