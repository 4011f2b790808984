# Every dataset, method and study. A file given with --configfile is merged over this one: mappings merge, and lists
# replace. docs/configuration.md explains each key.
seed: 0
results: results
mirror: null
run: [nhols-real, nhols-sbm, nhols-runtime, multilayer-real, multilayer-synthetic, multilayer-runtime]
leaderboard: [poisson, poisson-mbo, correct-and-smooth, auto, auto-points]

datasets:
  Rice31: {reader: facebook100, downloads: [facebook100/Rice31.mat]}
  Caltech36: {reader: facebook100, downloads: [facebook100/Caltech36.mat]}
  optdigits: {reader: uci, downloads: [uci/optdigits.csv], features: 10}
  pendigits: {reader: uci, downloads: [uci/pendigits.csv], features: 10}
  MNIST:
    reader: idx
    downloads: [mnist/train-images-idx3-ubyte.gz, mnist/train-labels-idx1-ubyte.gz]
    features: 20
    feature_unit: 255  # pixels from 0 to 1
  Fashion-MNIST:
    reader: idx
    downloads: [fashion-mnist/train-images-idx3-ubyte.gz, fashion-mnist/train-labels-idx1-ubyte.gz]
    features: 20
    feature_unit: 255
  digits: {reader: digits, features: 10}
  sbm: {generator: block_model, params: {sizes: [100, 200, 400], p_in: 0.1, ratio: 3}}
  sbm-growing: {generator: growing_block_model, params: {n: 1000, ratio: 3}}

  3sources: {reader: multilayer, downloads: [multilayer/3sources.mat], n_layers: 3}
  BBC: {reader: multilayer, downloads: [multilayer/BBC4view_685.mat], n_layers: 4}
  BBCSport: {reader: multilayer, downloads: [multilayer/BBCSport2view_544.mat], n_layers: 2}
  Wikipedia: {reader: multilayer, downloads: [multilayer/WikipediaArticles.mat], n_layers: 2}
  UCI: {reader: multilayer, downloads: [multilayer/UCI_mfeat.mat], n_layers: 6}
  cora: {reader: multilayer, downloads: [multilayer/cora.mat], n_layers: 2}
  citeseer: {reader: multilayer, downloads: [multilayer/citeseer.mat], n_layers: 2}
  dkpol: {reader: multilayer, downloads: [multilayer/dkpol.mat], n_layers: 3}
  aucs: {reader: multilayer, downloads: [multilayer/aucs.mat], n_layers: 5}
  informative: {generator: informative, params: {n: 1200, std: 5}, n_layers: 3}
  noisy: {generator: noisy, params: {n: 1200, std: 2}, n_layers: 3}
  complementary: {generator: complementary, params: {n: 1200, std: 2}, n_layers: 3}

methods:
  nhols-arith: &nhols
    class: labelspread.NHOLS
    title: NHOLS arith
    params: {mixing: arithmetic}
    protocol: {max_iter: 40}
    grid: {beta: [0.1, 0.25, 0.4, 0.55], alpha: [0.3, 0.4, 0.5, 0.6, 0.7, 0.8]}  # where alpha + beta < 1
    triangles: true
  nhols-harm: {<<: *nhols, title: NHOLS harm, params: {mixing: harmonic}}
  nhols-l2: {<<: *nhols, title: NHOLS L2, params: {mixing: l2}}
  nhols-geom: {<<: *nhols, title: NHOLS geom, params: {mixing: geometric}}
  nhols-max: {<<: *nhols, title: NHOLS max, params: {mixing: max}}
  ls:
    class: labelspread.LabelSpreading
    title: LS
    protocol: {max_iter: 40}
    grid: &betas {beta: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
  nfols: &nfols {class: labelspread.NFOLS, title: NFOLS, protocol: {max_iter: 40}, grid: *betas}
  nfols-clipped: {<<: *nfols, title: NFOLS clipped, params: {clipped: true}}
  htv: {class: labelspread.HTV, title: HTV, grid: *betas, triangles: true}
  gcn: &gcn
    class: labelspread.GCN
    title: GCN
    torch: true
    params: {width: 64, dropout: 0}
    protocol: &brief
      epochs: 15
      stop_at: 0.95
      learning_rates: [0.01, 0.001, 0.0001]
      weight_decays: [0, 0.0001]
      standardise: false
  graphsage: &graphsage
    class: labelspread.GraphSAGE
    title: GraphSAGE
    torch: true
    params: {width: 16, dropout: 0.5}
    protocol: *brief
  gcn-plain: {<<: *gcn, title: "GCN, plain layers", params: {width: 64, dropout: 0, shortcut: false}}
  graphsage-plain:
    <<: *graphsage
    title: GraphSAGE, plain layers
    params: {width: 16, dropout: 0.5, shortcut: false}
  gcn-trained: {class: labelspread.GCN, title: GCN trained, torch: true}
  graphsage-trained: {class: labelspread.GraphSAGE, title: GraphSAGE trained, torch: true}
  planetoid: {class: labelspread.Planetoid, title: Planetoid}

  aggr: {class: labelspread.MeanPropagation, title: AGGR, params: {mean: arithmetic}}
  union: {class: labelspread.MeanPropagation, title: UNION, params: {mean: max}}
  min: {class: labelspread.MeanPropagation, title: MIN, params: {mean: min, absent: zero}}
  geom: {class: labelspread.MeanPropagation, title: GEOM, params: {mean: geometric, absent: zero}}
  harm: {class: labelspread.MeanPropagation, title: HARM, params: {mean: harmonic}}
  binom: {class: labelspread.BINOM, title: BINOM}
  multi: {class: labelspread.MULTI, title: MULTI}
  sgmi: {class: labelspread.SGMI, title: SGMI}
  agml: {class: labelspread.AGML, title: AGML}
  smacd: {class: labelspread.SMACD, title: SMACD, protocol: {start_zeros: 0.368}}
  gmm: {class: labelspread.GMM, title: GMM}
  layer1: {class: labelspread.MeanPropagation, title: layer 1, params: {layer: 1}}
  layer2: {class: labelspread.MeanPropagation, title: layer 2, params: {layer: 2}}
  layer3: {class: labelspread.MeanPropagation, title: layer 3, params: {layer: 3}}
  layer4: {class: labelspread.MeanPropagation, title: layer 4, params: {layer: 4}}
  layer5: {class: labelspread.MeanPropagation, title: layer 5, params: {layer: 5}}
  layer6: {class: labelspread.MeanPropagation, title: layer 6, params: {layer: 6}}
  layer7: {class: labelspread.MeanPropagation, title: layer 7, params: {layer: 7}}
  layer8: {class: labelspread.MeanPropagation, title: layer 8, params: {layer: 8}}

  poisson: {class: labelspread.Poisson, title: Poisson}
  poisson-mbo: {class: labelspread.PoissonMBO, title: PoissonMBO}
  correct-and-smooth: {class: labelspread.CorrectAndSmooth, title: Correct & Smooth}
  auto: {class: labelspread.AutoSpreading, title: auto}
  auto-points: {class: labelspread.AutoSpreading, title: auto on points, on_points: true}

studies:
  nhols-real:
    title: "NHOLS, Table 2: real data"
    datasets: [Rice31, Caltech36, optdigits, pendigits, MNIST, Fashion-MNIST]
    methods: [nhols-arith, nhols-harm, nhols-l2, nhols-geom, nhols-max, ls, nfols, htv, gcn, graphsage, planetoid,
              nfols-clipped, gcn-trained, graphsage-trained]
    variants: [nfols-clipped, gcn-trained, graphsage-trained]
    percent_labeled:
      Rice31: [5, 10, 15, 20]
      Caltech36: [5, 10, 15, 20]
      optdigits: [0.4, 0.7, 1, 1.3]
      pendigits: [0.4, 0.7, 1, 1.3]
      MNIST: [0.1, 0.3, 0.5, 0.7]
      Fashion-MNIST: [0.1, 0.3, 0.5, 0.7]
    trials: 5
    abstain: false
    published: nhols
    overrides:  # so that no job takes more than about two minutes
      nhols-arith: &halves {trials_per_job: 10}
      nhols-harm: *halves
      nhols-l2: *halves
      nhols-geom: *halves
      nhols-max: *halves
      htv: *halves
    outputs: [table, variants]

  nhols-sbm:
    title: "NHOLS, Figure 1: block model"
    datasets: [sbm]
    methods: [nhols-arith, nhols-harm, nhols-l2, nhols-geom, nhols-max, ls, nfols, htv, gcn, graphsage, planetoid]
    settings: [ratio=2, ratio=2.5, ratio=3, ratio=3.5, ratio=4]
    percent_labeled: [6, 9, 12, 15, 18, 21]
    trials: 10
    abstain: false
    outputs: [heatmaps, table]

  nhols-runtime:
    title: "NHOLS, Figure 2: running time"
    datasets: [sbm-growing]
    methods: [nhols-arith, nhols-harm, nhols-l2, nhols-geom, nhols-max, ls, nfols, htv, gcn, graphsage, gcn-plain,
              graphsage-plain]
    settings: [n=300, n=1000, n=3000, n=10000, n=30000]
    percent_labeled: [10]
    trials: 10
    abstain: false
    timed: true
    overrides:
      nhols-arith: &fixed {params: {alpha: 0.5, beta: 0.4}}
      nhols-harm: *fixed
      nhols-l2: *fixed
      nhols-geom: *fixed
      nhols-max: *fixed
      ls: &beta {params: {beta: 0.9}}
      nfols: *beta
      htv: {params: {beta: 0.5}}
      gcn: &rate {params: {learning_rates: [0.01], weight_decays: [0]}}
      graphsage: *rate
      # Plain layers hold one-hot features as a dense n × n matrix, and GraphSAGE reads a row of it for each edge.
      gcn-plain: {<<: *rate, skip: [n=30000]}
      graphsage-plain: {<<: *rate, skip: [n=10000, n=30000], trials_at: {n=3000: 2}}
    outputs: [runtime]

  multilayer-real:
    title: "Multilayer: real data"
    datasets: [3sources, BBC, BBCSport, Wikipedia, UCI, cora, citeseer, dkpol, aucs]
    methods: [aggr, union, binom, multi, sgmi, smacd, gmm, min, geom, harm,
              layer1, layer2, layer3, layer4, layer5, layer6, layer7, layer8]
    variants: &layers [layer1, layer2, layer3, layer4, layer5, layer6, layer7, layer8]
    matched: &matched [aggr, union, binom, multi, sgmi, smacd, min, geom, harm,
                       layer1, layer2, layer3, layer4, layer5, layer6, layer7, layer8]
    settings: [original, +1 noise, +2 noise]
    percent_labeled: [10]  # the authors also ran 1, 5 and 15
    trials: 5
    draw: multilayer
    abstain: false
    published: multilayer
    outputs: [layer-table, variants, weights, convergence]

  multilayer-synthetic:
    title: "Multilayer: synthetic data"
    datasets: [informative, noisy, complementary]
    methods: [aggr, union, binom, multi, sgmi, agml, smacd, gmm, min, geom, harm, layer1, layer2, layer3]
    variants: *layers
    matched: *matched
    settings:
      informative: [std=5, std=6, std=7, std=8]
      noisy: [std=2, std=3, std=4, std=5]
      complementary: [std=2, std=3, std=4, std=5]
    percent_labeled: [20]
    trials: 5
    draw: multilayer
    abstain: false
    published: multilayer
    outputs: [table, variants, layers, weights]

  multilayer-runtime:
    title: "Multilayer: running time"
    datasets: [informative]
    methods: [aggr, union, binom, multi, sgmi, agml, smacd, gmm]
    settings: [n=1200, n=2400, n=6000, n=12000]
    percent_labeled: [20]
    trials: 3
    draw: multilayer
    abstain: false
    timed: true
    outputs: [runtime]
