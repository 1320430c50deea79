#include "dep.h"
using Id = int;
// a NOTE
TEST_F(Suite, Works) {
  HIT();
}
