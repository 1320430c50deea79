include(dep)
project(Shop LANGUAGES C)
option(SHOP_TESTS "Build (the tests" ON)
set(SOURCES
    a.c
)
add_library(shop-core ${SOURCES})

MACRO(warn text)
ENDMACRO()

# a NOTE
function(add_shop_test name)
  set(local 1)
  message(HIT)
endfunction()
