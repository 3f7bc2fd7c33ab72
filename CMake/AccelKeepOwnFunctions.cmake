# Removes all but Accel's own names from FILE, a list of snake_case functions. ITK's generator also makes a function for
# each stock base class that Accel wraps, which would replace the stock module's.

file(READ "${FILE}" text)
string(REGEX MATCHALL "'accel_[a-z0-9_]+', " names "${text}")
string(CONCAT names ${names})
file(WRITE "${FILE}" "snake_case_functions = (${names})\n")
