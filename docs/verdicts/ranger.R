# ranger's forest: exactree check --max-features sqrt -- Rscript ranger.R TREES [treeInfo]
arguments <- commandArgs(TRUE)
member <- function(model, t) {
  info <- ranger::treeInfo(model, t)
  labels <- if (is.na(arguments[2])) model$forest$levels[model$forest$split.values[[t]][info$terminal]]
            else as.character(info$prediction[info$terminal])
  nodes <- Map(function(j, cut, left, right) list(feature = j, threshold = cut, children = c(left, right)),
               info$splitvarID, info$splitval, info$leftChild, info$rightChild)
  nodes[info$terminal] <- lapply(as.integer(labels), function(label) list(label = label))
  list(nodes = nodes, sample = I(rep(seq_len(model$num.samples) - 1, model$inbag.counts[[t]])))
}
answer <- function(request) switch(request$op,
  hello = list(supports = I("predict")),
  predict = list(labels = I(as.integer(as.character(predict(model, data.frame(request$X), num.threads = 1)$predictions)))),
  fit = {
    model <<- ranger::ranger(x = data.frame(request$X), y = factor(request$y), keep.inbag = TRUE,
                             num.trees = as.integer(arguments[1]), seed = 1, num.threads = 1)
    list(trees = lapply(seq_len(model$num.trees), member, model = model))
  })
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  cat(jsonlite::toJSON(answer(jsonlite::fromJSON(line)), auto_unbox = TRUE, digits = I(17)), "\n")
}
