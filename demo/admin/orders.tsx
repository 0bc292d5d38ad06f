import { DataTable, List, ReferenceField } from 'react-admin';
import { Records } from './records';

export const OrderList = () => (
  <List>
    <DataTable body={Records}>
      <DataTable.Col source="id" label="Order" />
      <DataTable.Col source="date" data-pling-field="date" />
      <DataTable.Col source="customerId" label="Customer" disableSort data-pling-field="customer">
        <ReferenceField source="customerId" reference="customers" />
      </DataTable.Col>
      <DataTable.Col source="status" data-pling-field="status" />
      <DataTable.NumberCol
        source="total"
        options={{ style: 'currency', currency: 'EUR' }}
        data-pling-field="total"
      />
    </DataTable>
  </List>
);
