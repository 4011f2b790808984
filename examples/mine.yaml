# snakemake --cores 2 --configfile examples/mine.yaml
results: results/mine
run: [mine]
datasets:
  club: {edges: examples/club/edges.csv, labels: examples/club/all-labels.csv}
methods:
  vote: {class: examples.neighbour_vote.NeighbourVote, params: {decay: 0.7}, grid: {steps: [2, 4, 8]}}
studies:
  mine: {datasets: [club], methods: [vote, nhols-max, ls], percent_labeled: [10, 20], trials: 5}
