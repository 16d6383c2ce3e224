defined_in = None
