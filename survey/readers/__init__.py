"""What survey platforms and Prolific write: header rows, definitions and times. Nothing here looks at answers."""
