"""What a week of runs needs, above the single run: joining runs, and listing them."""
