"""Moving and fleeing. Both can give foes a free attack."""
