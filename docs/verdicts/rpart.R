# The smallest known inputs for rpart's faults.
library(rpart)

show <- function(title, x, y, w = rep(1, length(x)), ...) {
  fit <- rpart(y ~ x, data.frame(x, y = factor(y)), weights = w, minsplit = 2, minbucket = 1, ...)
  leaves <- fit$frame[fit$frame$var == "<leaf>", ]
  root <- if (nrow(leaves) > 1) fit$splits[1, "index"] else "none"
  cat(title, ": root cut ", root, ", leaves ", nrow(leaves), ", errors ", sum(leaves$dev), "\n", sep = "")
}

entropy <- list(split = "information")
show("fractional weights", 1:3, c("A", "A", "B"), c(0.4, 0.1, 1), parms = entropy)
show("those weights times ten", 1:3, c("A", "A", "B"), c(4, 1, 10), parms = entropy)

show("adjacent doubles", c(1, 1 + 2^-52), c("A", "B"))

# At cp = 0.11 a leaf costs 0.55 errors: 4 + 2 * 0.55 is more than 0 + 8 * 0.55.
y <- c(1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0)
show("cp = 0.11", 1:14, y, cp = 0.11)
show("cp = 0", 1:14, y, cp = 0)
