# Keeps the robot still from the moment that an objection arrives, before any estimate shows it.

bool pending      # an objection has arrived and has not been weighed yet
uint64 revision   # an estimate before this revision may lack an objection
