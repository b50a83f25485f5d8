"""The built-in phone: an Android stand-in that lives in the Python process and can be forked."""
