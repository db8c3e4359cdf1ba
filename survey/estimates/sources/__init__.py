"""Reading variables from a DataFrame, a table's file, or a study's waves."""
