# `make demo`: every method and every kind of output, on data that needs no download.
results: results/demo
run: [demo-digits, demo-sbm, demo-runtime, demo-layers]

studies:
  demo-digits:
    title: "Demo: 1,797 handwritten digits"
    datasets: [digits]
    methods: [nhols-arith, nhols-harm, nhols-l2, nhols-geom, nhols-max, ls, nfols, htv, gcn, graphsage, planetoid,
              nfols-clipped, gcn-trained, graphsage-trained]
    variants: [nfols-clipped, gcn-trained, graphsage-trained]
    percent_labeled: [1, 2, 4]
    outputs: [table, variants]
  demo-sbm:
    title: "Demo: block model"
    datasets: [sbm]
    methods: [nhols-max, nhols-l2, ls, auto]
    settings: [ratio=2, ratio=3, ratio=4]
    percent_labeled: [6, 12, 18]
    trials: 3
    leaderboard: false
    outputs: [heatmaps]
  demo-runtime:
    title: "Demo: running time"
    datasets: [sbm-growing]
    methods: [nhols-max, ls, gcn-plain, graphsage-plain]
    settings: [n=150, n=300, n=600]
    percent_labeled: [10]
    trials: 2
    timed: true
    outputs: [runtime]
  demo-layers:
    title: "Demo: three layers, two of them noise"
    datasets: [noisy]
    methods: [aggr, union, binom, multi, sgmi, agml, smacd, gmm, min, geom, harm, layer1]
    variants: [layer1]
    matched: [aggr, union, binom, multi, sgmi, smacd, min, geom, harm, layer1]
    settings: [std=3, std=5]
    percent_labeled: [20]
    draw: multilayer
    abstain: false
    published: multilayer
    outputs: [layer-table, layers, weights, convergence]
