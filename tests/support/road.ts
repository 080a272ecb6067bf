const METRES_PER_DEGREE = 111_195;

/** A road that sets off north from the equator. `bendAt` gives its curvature to the right. */
export function road(lengthM, bendAt, grade = 0) {
  const course = { name: "road", distance: [], elevation: [], latitude: [], longitude: [] };
  let [east, north, heading] = [0, 0, 0];
  for (let metres = 0; metres <= lengthM; metres++) {
    if (metres % 10 === 0) {
      course.distance.push(metres);
      course.elevation.push(500 + grade * metres);
      course.latitude.push(north / METRES_PER_DEGREE);
      course.longitude.push(east / METRES_PER_DEGREE);
    }
    heading += bendAt(metres);
    east += Math.sin(heading);
    north += Math.cos(heading);
  }
  return course;
}
