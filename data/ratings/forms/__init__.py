"""The forms in which a ratings matrix is saved: wide, long and .npz."""
