# Tables of the UCI Machine Learning Repository. Those without a url are in bundled/.
# `letters` names a field that holds one column per character.
soybean-small:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/soybean/soybean-small.data
  sha256: f096d1675db0270071311c9f46813b204372370bd68252a5a417bdcff5879717
  label: column_36
  credit: Michalski 1980; donor D. Fisher
soybean-large:
  label: class
  credit: Michalski & Chilausky 1980; donors Tan & Schlimmer
zoo:
  label: class
  ignore:
  - animal
  credit: R. Forsyth 1990
votes:
  label: class
  credit: Congressional Quarterly Almanac 1984; donor J. Schlimmer 1987
breast-cancer-wisconsin:
  label: class
  credit: W. H. Wolberg; donor O. Mangasarian 1992
mushroom:
  label: class
  credit: Audubon Society Field Guide 1981; donor J. Schlimmer 1987
dermatology:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/dermatology/dermatology.data
  sha256: 455eba77f72cd087ce54a5a266c514c5f34e85000c8689ad09e796d68ad45742
  label: column_35
  ignore:
  - column_34
  credit: N. Ilter; donor H. A. Guvenir
splice:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/molecular-biology/splice-junction-gene-sequences/splice.data
  sha256: ebbae10c85d3c285e2a2489a37e42bc2ee8d91d15005e391a9962fa3389a114f
  label: column_1
  ignore:
  - column_2
  letters: column_3
  credit: Genbank 64.1; donors Towell, Noordewier & Shavlik 1992
kr-vs-kp:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/chess/king-rook-vs-king-pawn/kr-vs-kp.data
  sha256: 70a5540902b4063d3977d3e820ac5b9fe5624eb5d93709eee5d50d7a94fca205
  label: column_37
  credit: A. Shapiro; donor R. Holte
tic-tac-toe:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/tic-tac-toe/tic-tac-toe.data
  sha256: a996a756484d0cf8cbad1680d823aadbfcff8ae2d78c450e6999362d580301c5
  label: column_10
  credit: D. Aha 1991
car:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/car/car.data
  sha256: b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83
  label: column_7
  credit: M. Bohanec; donors Bohanec & Zupan 1997
nursery:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/nursery/nursery.data
  sha256: 8e0389c3dd37590248a921c2726d869ee96b817761a35eb8416afa24f31f931d
  label: column_9
  credit: V. Rajkovic et al.; donors Bohanec & Zupan 1997
cnae-9:
  url: https://archive.ics.uci.edu/ml/machine-learning-databases/00233/CNAE-9.data
  sha256: fec557bade36db8d35b29596d73eab7fd88c26f75f0ba07ee69636614c5d6055
  label: column_1
  credit: Ciarelli & Oliveira 2009
soybean-4:
  label: class
  credit: Michalski & Chilausky 1980; donors Tan & Schlimmer
