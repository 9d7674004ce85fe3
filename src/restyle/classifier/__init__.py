"""The text classifier, used alone and by style transfer."""
