"""Speed and memory, as ratios within one run. Run with: make bench"""
