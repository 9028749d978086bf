/* A small CART that speaks the protocol of `exactree check` (docs/protocol.md).
 *
 *     cc -o cart cart.c && exactree check -- ./cart
 *     cc -DFAULT -o faulty cart.c && exactree check -- ./faulty
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 4096, MAX_COLUMNS = 128, MAX_CLASSES = 8, MAX_LINE = 1 << 20 };

typedef struct {
    int rows, label, feature, left, right; /* feature is -1 at a leaf */
    double threshold;
} Node;

static double X[MAX_ROWS * MAX_COLUMNS], y[MAX_ROWS], weights[MAX_ROWS];
static int columns, max_depth, min_leaf, node_count, sort_column;
static Node nodes[2 * MAX_ROWS];

/* ---- The learner ---- */

static double cell(int row, int column) { return X[row * columns + column]; }

static int by_value(const void *a, const void *b) {
    double first = cell(*(const int *)a, sort_column), second = cell(*(const int *)b, sort_column);
    return (first > second) - (first < second);
}

static void sort_rows(int *rows, int size, int column) {
    sort_column = column;
    qsort(rows, (size_t)size, sizeof *rows, by_value);
}

/* The weight of some rows times their Gini index. Sets `label` to their heaviest class. */
static double gini_mass(const int *rows, int size, int *label) {
    double counts[MAX_CLASSES] = {0}, total = 0, mass = 0;
    for (int i = 0; i < size; i++) {
        counts[(int)y[rows[i]]] += weights[rows[i]];
        total += weights[rows[i]];
    }
    *label = 0;
    for (int c = 0; c < MAX_CLASSES; c++) {
        mass += counts[c] * (1 - counts[c] / total);
        if (counts[c] > counts[*label]) *label = c;
    }
    return mass;
}

/* Halving first cannot overflow. Between adjacent doubles, the middle may round up to `high`. */
static double midpoint(double low, double high) {
    double middle = low / 2 + high / 2;
    return low <= middle && middle < high ? middle : low;
}

/* Give the node its best test, and return how many rows go left: 0 if there is no test. */
static int find_split(Node *node, int *rows, int size) {
    int best = 0, label;
    double least = 0;
    for (int column = 0; column < columns; column++) {
        sort_rows(rows, size, column);
#ifdef FAULT
        int last = size - min_leaf - (size > 2); /* the planted fault: the last cut is missed */
#else
        int last = size - min_leaf;
#endif
        for (int left = min_leaf; left <= last; left++) {
            double low = cell(rows[left - 1], column), high = cell(rows[left], column);
            if (low == high) continue;
            double mass = gini_mass(rows, left, &label) + gini_mass(rows + left, size - left, &label);
            if (!best || mass < least) {
                best = left;
                least = mass;
                node->feature = column;
                node->threshold = midpoint(low, high);
            }
        }
    }
    return best;
}

static int grow(int *rows, int size, int depth) {
    int index = node_count++, left;
    Node *node = &nodes[index];
    *node = (Node){.rows = size, .feature = -1};
    int is_pure = gini_mass(rows, size, &node->label) == 0;
    if (is_pure || depth == max_depth || !(left = find_split(node, rows, size))) return index;
    sort_rows(rows, size, node->feature);
    node->left = grow(rows, left, depth + 1);
    node->right = grow(rows + left, size - left, depth + 1);
    return index;
}

static int classify(const double *row) {
    const Node *node = nodes;
    while (node->feature >= 0)
        node = &nodes[row[node->feature] <= node->threshold ? node->left : node->right];
    return node->label;
}

/* ---- The protocol. Requests for this learner hold only numbers, so it needs no JSON library. ---- */

/* Read the number, or all the numbers in the nested list, that follows a key. Returns how many. */
static int read_numbers(const char *request, const char *key, double *numbers, int capacity) {
    char *at = strstr(request, key);
    int count = 0, depth = 0;
    if (!at) return 0;
    at += strlen(key);
    while (*at && count < capacity && (depth || !count)) {
        depth += (*at == '[') - (*at == ']');
        if (strchr("-0123456789", *at)) numbers[count++] = strtod(at, &at);
        else at++;
    }
    return count;
}

static int read_option(const char *request, const char *key, int otherwise) {
    double value;
    return read_numbers(request, key, &value, 1) ? (int)value : otherwise;
}

static void answer_fit(const char *request) {
    static int rows[MAX_ROWS];
    int size = read_numbers(request, "\"y\"", y, MAX_ROWS), used = 0;
    columns = read_numbers(request, "\"X\"", X, MAX_ROWS * MAX_COLUMNS) / size;
    read_numbers(request, "\"weights\"", weights, MAX_ROWS);
    max_depth = read_option(request, "\"max_depth\"", -1);
    min_leaf = read_option(request, "\"min_leaf\"", 1);
    for (int row = 0; row < size; row++)
        if (weights[row] > 0) rows[used++] = row;
    node_count = 0;
    grow(rows, used, 0);

    printf("{\"nodes\": [");
    for (const Node *node = nodes; node < nodes + node_count; node++) {
        printf("%s{\"label\": %d, \"rows\": %d", node > nodes ? ", " : "", node->label, node->rows);
        if (node->feature >= 0)
            printf(", \"feature\": %d, \"threshold\": %.17g, \"children\": [%d, %d]",
                   node->feature, node->threshold, node->left, node->right);
        printf("}");
    }
    puts("]}");
}

static void answer_predict(const char *request) {
    int size = read_numbers(request, "\"X\"", X, MAX_ROWS * MAX_COLUMNS) / columns;
    printf("{\"labels\": [");
    for (int row = 0; row < size; row++) printf("%s%d", row ? ", " : "", classify(X + row * columns));
    puts("]}");
}

int main(void) {
    static char request[MAX_LINE];
    while (fgets(request, sizeof request, stdin)) {
        if (strstr(request, "\"fit\"")) answer_fit(request);
        else if (strstr(request, "\"predict\"")) answer_predict(request);
        else puts("{\"supports\": [\"predict\", \"weights\", \"zero_weights\", \"max_depth\", \"min_leaf\"]}");
        fflush(stdout);
    }
    return 0;
}
