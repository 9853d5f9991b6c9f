// Samples descend a forest of decision trees: each node says which feature to load next.
#include "../../tests/workloads/common.h"

constexpr int DEPTH = 10, NODES = 1 << DEPTH, FEATURES = 24;

struct Node {
    int feature;
    float threshold;
};

__host__ __device__ int vote(const Node *forest, int trees, const float *sample)
{
    int votes = 0;
    for (int tree = 0; tree < trees; tree++) {
        int at = 1;
        while (at < NODES) {
            Node node = forest[tree * NODES + at];
            at = 2 * at + (sample[node.feature] > node.threshold);
        }
        votes += at & 1;
    }
    return votes;
}

__global__ void classify(const Node *forest, int trees, const float *samples, int *votes)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    votes[t] = vote(forest, trees, samples + t * FEATURES);
}

int main(int argc, char **argv)
{
    const bool large = wants_large(argc, argv);
    const int n = large ? 16384 : 1024, trees = large ? 40 : 8;
    Rng rng;
    std::vector<Node> forest(trees * NODES);
    for (Node &node : forest)
        node = { rng.below(FEATURES), rng.uniform(-0.6f, 0.6f) };
    std::vector<float> samples = rng.floats(n * FEATURES);
    int *d_votes = device_alloc<int>(n);

    classify<<<n / 128, 128>>>(to_device(forest), trees, to_device(samples), d_votes);

    std::vector<int> want(n);
    for (int t = 0; t < n; t++)
        want[t] = vote(forest.data(), trees, &samples[t * FEATURES]);
    return verdict(matches(to_host(d_votes, n), want));
}
