class Pool(Base):
    size = 1

    def __init__(self):
        self.idle: list = []
        self.low, self.high = 0, 9
        self.size = 2
        other.name = 1

    def drain(self):
        self.idle = []
