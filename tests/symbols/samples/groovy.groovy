import shop.dep

def version = '1.0'

task cleanUp(type: Delete) {
    def local = 1
}

def notify(String text) {
    sh """
def fake() {
"""
}

enum State {
    OPEN,
    PAID
}

class Cart extends Base {
    private List<Item> items = []

    Cart(int size) {
    }

    def "adds tax"() {
    }

    /** A NOTE. */
    @Override
    BigDecimal total(int tax) {
        return sum(HIT)
    }
}
