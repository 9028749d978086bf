# One tree of randomForest, on all rows and columns: exactree check -- Rscript randomForest.R
number <- function(x) structure(sub("Inf", "1e999", sprintf("%.17g", x)), class = "json")
node <- function(row) {
  if (row[["status"]] == -1) return(list(label = row[["prediction"]] - 1))
  list(feature = row[["split var"]] - 1, threshold = number(row[["split point"]]),
       children = unname(row[1:2]) - 1)
}
fit <- function(X, y, options) {
  set.seed(1)
  nodesize <- max(options$min_split - 1, 1)  # a node of this many rows is a leaf
  model <- randomForest::randomForest(X, factor(y), ntree = 1, mtry = ncol(X), replace = FALSE,
                                      sampsize = nrow(X), nodesize = nodesize)
  list(nodes = unname(apply(randomForest::getTree(model, 1), 1, node)))
}
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- jsonlite::fromJSON(line)
  answer <- if (request$op == "hello") list(supports = I("min_split")) else
    tryCatch(fit(request$X, request$y, request$options), error = function(e) list(error = e$message))
  cat(jsonlite::toJSON(answer, auto_unbox = TRUE, json_verbatim = TRUE), "\n")
}
