# From the checkout: micromamba create -f environment.yml (or conda env create), then activate adprog.
name: adprog
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytorch-cpu
  - pip
  - pip:
      - --editable .[test]
