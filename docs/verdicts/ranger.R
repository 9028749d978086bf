# ranger's forest: exactree check -- Rscript ranger.R TREES [treeInfo]
# The labels are read from the forest itself, or with a second argument from treeInfo.
library(ranger); arguments <- commandArgs(TRUE)
number <- function(x) structure(sub("Inf", "1e999", sprintf("%.17g", x)), class = "json")
member <- function(t) {
  info <- treeInfo(model, t)
  labels <- if (is.na(arguments[2])) model$forest$levels[model$forest$split.values[[t]][info$terminal]]
            else as.character(info$prediction[info$terminal])
  nodes <- Map(function(j, t, left, right) list(feature = j, threshold = number(t), children = c(left, right)),
               info$splitvarID, info$splitval, info$leftChild, info$rightChild)
  nodes[info$terminal] <- lapply(as.integer(labels), function(label) list(label = label))
  list(nodes = nodes, sample = I(rep(seq_len(model$num.samples) - 1, model$inbag.counts[[t]])))
}
answer <- function(request, X = data.frame(request$X)) switch(request$op,
  hello = list(supports = I("predict")),
  predict = list(labels = I(as.integer(as.character(predict(model, X, num.threads = 1)$predictions)))),
  fit = {
    model <<- ranger(x = X, y = factor(request$y), num.trees = as.integer(arguments[1]),
                     keep.inbag = TRUE, seed = 1, num.threads = 1)
    list(trees = lapply(seq_len(model$num.trees), member), max_features = model$mtry)
  })
input <- file("stdin", "r")
while (length(line <- readLines(input, 1)))
  cat(jsonlite::toJSON(answer(jsonlite::fromJSON(line)), auto_unbox = TRUE, json_verbatim = TRUE), "\n")
