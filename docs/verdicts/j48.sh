#!/bin/sh
# The inputs for J48's defects. The argument is the path of weka.jar.
set -eu
jar=$1
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# Print the tree for the rows on standard input, under the options given.
tree() {
    { printf '@relation r\n@attribute x numeric\n@attribute y {A,B}\n@data\n'; cat; } > "$folder/rows.arff"
    java -cp "$jar" weka.classifiers.trees.J48 -t "$folder/rows.arff" -no-cv "$@" | grep ': [AB] ('
}

echo 'two rows of weight 50'
printf '1,A,{50}\n2,B,{50}\n' | tree
echo '50 copies of each'
{ yes 1,A | head -n 50; yes 2,B | head -n 50; } | tree
echo '-M 30'
{ yes 0,A | head -n 25; yes 1,B | head -n 576; } | tree -M 30
