"""From the notebook sources to what people use: editions, courses, handouts and the book."""
