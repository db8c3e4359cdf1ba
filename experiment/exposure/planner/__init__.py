"""Who should add which item: how each learner answers a click, and the search for the best clicks."""
