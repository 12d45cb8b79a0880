"""When will a record pass a mark?"""
