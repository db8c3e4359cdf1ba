"""What each column of an export is: decided once from ranked evidence, recorded, and then read strictly."""
