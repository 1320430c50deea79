import dep.X;
class Pet {
  static final int LEGS = 4;
  /** a NOTE */
  @Override
  T name() throws Oops {
    int local = HIT;
  }
}
