"""A module for each kind of experiment. Its text is in writeup/templates, under the same name.

Each module has:

- `TITLE`, its heading unless the config gives one;
- `EVERY_METRIC`, whether it takes all of the study's metrics, or just the first;
- `check(experiment, study)`, which raises an error that starts with the wrong key;
- `tables(study)` and `figures(study)`, which give plans by file name.

`study` is cut to the experiment's data sets and methods.
"""
