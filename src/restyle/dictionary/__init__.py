"""The reverse dictionary: from a description to the words that fit it."""
