"""The built-in phone: a simulated Android device that runs in this process and can be forked."""
