"""The results of coding: the coders' agreement and each theme's share."""
