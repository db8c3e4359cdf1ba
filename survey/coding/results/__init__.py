"""What the marks add up to: the coders' agreement and each theme's share."""
