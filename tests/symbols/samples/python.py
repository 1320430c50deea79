import dep
LIMIT = 1

# a NOTE
@cache
class Cart:
    size: int = 0

    async def total(self):
        local = 1
        def inner():
            return HIT
        # trailing
