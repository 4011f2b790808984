# Every file that the pipeline downloads. A key is the file's path in the downloads folder and in a mirror.
# Addresses are tried in order. For a .gz file the sha256 is that of the decompressed content, because hosts compress
# the same data differently. Terms and citations are in docs/data-sources.md.
facebook100/Caltech36.mat:
  sha256: 597d8307f9aaaaf50343e12a22893c203c52b92e1dd5b3fb35e13f19871d6ffa
  urls:
    - https://raw.githubusercontent.com/sisaman/pyg-datasets/9a92bf1e84f73b7b24dd745eb14f13e4d1979769/datasets/facebook100/Caltech36.mat
    - https://raw.githubusercontent.com/xil222/Data-Analysis-on-Facebook-Data-Scrape/c9fcaa48f73ba72cc522497631d7edf404377321/data/Caltech36.mat
facebook100/Rice31.mat:
  sha256: ec7e4b35c6db6a23ca55e5a30bfe1b899c0b5c97e1b5a9abf16f3b8aa08c2537
  urls:
    - https://raw.githubusercontent.com/sisaman/pyg-datasets/9a92bf1e84f73b7b24dd745eb14f13e4d1979769/datasets/facebook100/Rice31.mat
    - https://raw.githubusercontent.com/xil222/Data-Analysis-on-Facebook-Data-Scrape/c9fcaa48f73ba72cc522497631d7edf404377321/data/Rice31.mat
uci/optdigits.csv:
  sha256: bf2243ddee0efbbee6bb43daae1628a7ea849a85b767713a1a4ad3fcf21a6bee
  urls:
    - https://raw.githubusercontent.com/Doublelucker/NHOLS/82955285caa53ae652189bf2e713e3230eead2e7/data/optdigits.csv
uci/pendigits.csv:
  sha256: 3731d4f59c1d4f856d3ca3559446707681da07e68c953f8582d3d27275c7d4b0
  urls:
    - https://raw.githubusercontent.com/Doublelucker/NHOLS/82955285caa53ae652189bf2e713e3230eead2e7/data/pendigits.csv
mnist/train-images-idx3-ubyte.gz:
  sha256: ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db
  urls:
    - https://ossci-datasets.s3.amazonaws.com/mnist/train-images-idx3-ubyte.gz
    - https://storage.googleapis.com/cvdf-datasets/mnist/train-images-idx3-ubyte.gz
mnist/train-labels-idx1-ubyte.gz:
  sha256: 65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5
  urls:
    - https://ossci-datasets.s3.amazonaws.com/mnist/train-labels-idx1-ubyte.gz
    - https://storage.googleapis.com/cvdf-datasets/mnist/train-labels-idx1-ubyte.gz
fashion-mnist/train-images-idx3-ubyte.gz:
  sha256: c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888
  urls:
    - https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/b2617bb6d3ffa2e429640350f613e3291e10b141/data/fashion/train-images-idx3-ubyte.gz
    - https://storage.googleapis.com/tensorflow/tf-keras-datasets/train-images-idx3-ubyte.gz
    - http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/train-images-idx3-ubyte.gz
fashion-mnist/train-labels-idx1-ubyte.gz:
  sha256: bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9
  urls:
    - https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/b2617bb6d3ffa2e429640350f613e3291e10b141/data/fashion/train-labels-idx1-ubyte.gz
    - https://storage.googleapis.com/tensorflow/tf-keras-datasets/train-labels-idx1-ubyte.gz
    - http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/train-labels-idx1-ubyte.gz
multilayer/3sources.mat:
  sha256: b0b29cfc0592dba9fed17b770087f8eb6db875a58424011178ce6d77a691f1ca
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/3sources.mat
multilayer/BBC4view_685.mat:
  sha256: 8bd7dedb8ac5ec6a48b0bb6a580cc983c0f5ecd523288ee15c1634d45fdb0f3b
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/BBC4view_685.mat
multilayer/BBCSport2view_544.mat:
  sha256: 1b507ccee5a74337a59d7113dc83a5162b549601e207eb26286702bd5fe4036e
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/BBCSport2view_544.mat
multilayer/WikipediaArticles.mat:
  sha256: a7bead65431bea805164a880d736344ad734743422eed3e51635f4055eaa114d
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/WikipediaArticles.mat
multilayer/UCI_mfeat.mat:
  sha256: 3c626fa36fa11a3d09d7d4e1a41cf2d4b3c2269802a6c2ce21288a2cdca6e83d
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/UCI_mfeat.mat
multilayer/cora.mat:
  sha256: d3f17210cb24ca4de2b848b20bdc3cf6059e8acc8da45f527ee260a337b26201
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/cora.mat
multilayer/citeseer.mat:
  sha256: 061ddf8c519d3a57138264331fc253dadf803bf5029bdbc483f9636a63f9aaad
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/citeseer.mat
multilayer/dkpol.mat:
  sha256: 193799e913369fb20ca1706db4d397b034053c11c18b1d90808a7fd290c8c491
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/dkpol.mat
multilayer/aucs.mat:
  sha256: c311d234ac69de78ec76b378ff4817cab721a2da2d09606fba9078b64f2b0b09
  urls:
    - https://raw.githubusercontent.com/saraventurini/Learning-the-right-layers-on-multilayer-graphs/ca6f16cfdadbca84ca2b1fa46e417a44a94736c5/Datasets/Real/aucs.mat
