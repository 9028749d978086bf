// ml-cart's classifier: exactree check -- node ml-cart.js
const { DecisionTreeClassifier } = require("ml-cart");

function add(node, nodes) {
  const index = nodes.push(null) - 1;
  nodes[index] = node.left
    ? { feature: node.splitColumn, threshold: node.splitValue, strict: true,
        children: [add(node.left, nodes), add(node.right, nodes)] }
    : { label: node.distribution.maxRowIndex(0)[1] };
  return index;
}

let model;
function answer({ op, X, y, options }) {
  if (op === "hello")
    return { supports: ["predict", "max_depth", "min_split"], conventions: { zero_gain: false } };
  if (op === "predict") return { labels: model.predict(X) };
  const { max_depth = Infinity, min_split = 2 } = options, nodes = [];
  model = new DecisionTreeClassifier({ maxDepth: max_depth, minNumSamples: min_split - 1, gainThreshold: 0 });
  model.train(X, y);
  add(model.root, nodes);
  return { nodes };
}

require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
