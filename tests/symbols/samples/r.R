library(dep)

limit <- 10

Cart <- R6::R6Class("Cart",
  public = list(
    items = NULL,
    add = function(item) {
      self
    }
  )
)

setGeneric("size", function(x) standardGeneric("size"))

test_that("adds tax", {
  local <- 1
})

#' A NOTE.
print.cart <- function(x,
                       digits = 2) {
  sum <- tryCatch(HIT,
    error = function(e) 0
  )
}
