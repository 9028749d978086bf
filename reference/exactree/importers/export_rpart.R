# Write an rpart classification tree as JSON for exactree. Needs base R only.
#
#   source("export_rpart.R")
#   export_rpart(fit, "fit.json")
export_rpart <- function(fit, file = stdout()) {
  stopifnot(inherits(fit, "rpart"), fit$method == "class")
  text <- function(x) vapply(enc2utf8(as.character(x)), function(s) {
    codes <- utf8ToInt(s)
    plain <- codes >= 32 & !codes %in% c(34, 92)
    letters <- ifelse(plain, intToUtf8(codes, multiple = TRUE), sprintf("\\u%04x", codes))
    paste0('"', paste(letters, collapse = ""), '"')
  }, "")
  number <- function(x) sprintf("%.17g", as.numeric(x))
  array <- function(x, gap = ", ") paste0("[", paste(x, collapse = gap), "]")
  object <- function(...) {
    x <- c(...)
    paste0("{", paste0('"', names(x), '": ', x, collapse = ", "), "}")
  }
  frame <- fit$frame
  classes <- attr(fit, "ylevels")
  levels <- attr(fit, "xlevels")
  names <- names(fit$ordered)
  counts <- frame$yval2[, 1 + seq_len((ncol(frame$yval2) - 2) / 2), drop = FALSE]

  # The fit does not keep its rows, but they can be found while its data is still there.
  rows <- if (is.name(fit$call$data)) tryCatch({
    data <- eval(fit$call$data, environment(fit$terms))
    model.frame(fit$terms, data, na.action = na.pass)[names(fit$where), , drop = FALSE]
  }, error = function(e) NULL)

  predictor <- function(name) object(
    name = unname(text(name)), ordered = tolower(fit$ordered[[name]]),
    levels = if (!is.null(levels[[name]])) array(text(levels[[name]])),
    incomplete = if (name %in% incomplete) "true",
    rows = if (!is.null(levels[[name]]) && !is.null(rows[[name]])) {
      known <- as.character(rows[[name]])[!is.na(rows[[name]])]
      array(number(tabulate(match(known, levels[[name]]), length(levels[[name]]))))
    }
  )
  split <- function(row) {
    ncat <- fit$splits[row, "ncat"]
    index <- fit$splits[row, "index"]
    object(
      predictor = match(rownames(fit$splits)[row], names) - 1,
      if (ncat > 1) c(directions = array(fit$csplit[index, seq_len(ncat)]))
      else c(threshold = number(index), below_goes_left = tolower(ncat < 0))
    )
  }
  inner <- frame$var != "<leaf>"
  first <- cumsum(c(1, inner + frame$ncompete + frame$nsurrogate))
  # A primary or competing split counts only the rows that have its value.
  incomplete <- unlist(lapply(which(inner), function(i) {
    tried <- first[i] + 0:frame$ncompete[i]
    rownames(fit$splits)[tried][fit$splits[tried, "count"] < frame$n[i]]
  }))
  node <- function(i) object(
    id = number(rownames(frame)[i]), rows = number(frame$n[i]), weight = number(frame$wt[i]),
    errors = number(frame$dev[i]), label = number(frame$yval[i] - 1),
    counts = array(number(counts[i, ])),
    splits = if (inner[i]) {
      array(vapply(first[i] + c(0, frame$ncompete[i] + seq_len(frame$nsurrogate[i])), split, ""))
    }
  )
  control <- fit$control
  last_cp <- min(fit$cptable[, "CP"])  # NaN where all the rows are of one class
  unusual <- c(
    prior = !isTRUE(all.equal(as.numeric(fit$parms$prior), as.numeric(counts[1, ] / frame$wt[1]))),
    loss = any(fit$parms$loss != 1 - diag(nrow(fit$parms$loss))),
    cost = !is.null(fit$call$cost), surrogatestyle = control$surrogatestyle != 0
  )
  writeLines(object(
    format = '"exactree-rpart"', version = 1,
    split = if (fit$parms$split == 1) '"gini"' else '"information"',
    vapply(control[c("minsplit", "minbucket", "maxdepth", "cp")], number, ""),
    vapply(control[c("maxsurrogate", "usesurrogate")], number, ""),
    last_cp = number(if (is.finite(last_cp)) last_cp else control$cp),
    unusual = array(text(names(which(unusual)))),
    classes = array(text(classes)), predictors = array(vapply(names, predictor, "")),
    nodes = array(vapply(seq_len(nrow(frame)), node, ""), ",\n")
  ), file, useBytes = TRUE)
}
