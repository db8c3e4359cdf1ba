"""Machine help: suggested codes and proposed themes."""
