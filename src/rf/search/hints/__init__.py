"""For a question with no answer: the questions that were probably meant, and have one."""
