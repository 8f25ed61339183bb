-- Declared as a writer, so that a Redis that takes no writes refuses it: a replica, or one whose disk has failed.
return 1
